function [J, grad] = costFunctionReg(theta, X, y, lambda)
%COSTFUNCTIONREG Logistic cost and gradient, with a penalty on all but theta(1).

m = length(y);
J = 0;
grad = zeros(size(theta));

h = sigmoid(X * theta);
shrunk = [0; theta(2:end)];

penalty = lambda / (2 * m) * sum(shrunk .^ 2);
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + penalty;
grad = X' * (h - y) / m + (lambda / m) * shrunk;

end
