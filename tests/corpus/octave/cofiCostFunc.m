function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, ...
                                  num_features, lambda)
%COFICOSTFUNC Cost and unrolled gradient of collaborative filtering.
%   R(i, j) is 1 where user j has rated movie i, and Y(i, j) is the rating.

split = num_movies * num_features;
X = reshape(params(1:split), num_movies, num_features);
Theta = reshape(params(split + 1:end), num_users, num_features);

miss = (X * Theta' - Y) .* R;

J = sum(miss(:) .^ 2) / 2;
J = J + lambda / 2 * (sum(Theta(:) .^ 2) + sum(X(:) .^ 2));

X_grad = miss * Theta + lambda * X;
Theta_grad = miss' * X + lambda * Theta;

grad = [X_grad(:); Theta_grad(:)];

end
