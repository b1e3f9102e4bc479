function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
%LINEARREGCOSTFUNCTION Squared-error cost and gradient, with a ridge penalty.
%   The intercept theta(1) is not penalised.

m = length(y);
residual = X * theta - y;

J = (residual' * residual) / (2 * m);
J = J + (lambda / (2 * m)) * sum(theta(2:end) .^ 2);

grad = (X' * residual) / m;
grad(2:end) = grad(2:end) + (lambda / m) * theta(2:end);
grad = grad(:);

end
