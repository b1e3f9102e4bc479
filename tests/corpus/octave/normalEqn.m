function [theta] = normalEqn(X, y)
%NORMALEQN Least-squares theta in closed form.

theta = zeros(size(X, 2), 1);

theta = pinv(X' * X) * X' * y;

end
