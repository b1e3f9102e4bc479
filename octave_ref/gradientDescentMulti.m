function [theta, J_history] = gradientDescentMulti(x, y, theta, alpha, iterations)
  % Step theta downhill, and keep the cost after each step.
  m = length(y); % number of rows
  n = size(x, 2); % number of features
  h = zeros(n, 1);
  J_history = zeros(iterations, 1);
  for i=1:iterations
    % sum of all hypothesis * x
    for j=1:n
      H = (theta' * x')';
      h(j) = sum((H - y)' * x(:, j));
    end
    % update theta
    for j=1:n
      theta(j) = theta(j) - alpha * (h(j) / m);
    end
    % add history
    J_history(i) = computeCostMulti(x, y, theta);
  end
end
