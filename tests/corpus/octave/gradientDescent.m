function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
%GRADIENTDESCENT Take num_iters batch steps, and record the cost after each.

m = length(y);
J_history = zeros(num_iters, 1);

for iter = 1:num_iters
    errors = X * theta - y;
    delta = (1 / m) * (X' * errors);
    theta = theta - alpha * delta;

    J_history(iter) = sum((X * theta - y) .^ 2) / (2 * m);
end

end
