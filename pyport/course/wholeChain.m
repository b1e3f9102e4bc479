function [theta, J_history, cost, mu, sigma, x_normal] = wholeChain(x, y, alpha, iterations)
  % The notes' commands, from the raw table to the final cost. parity/chain.py is its port.
  [x_normal, mu, sigma] = meanNormalization(x);
  x = [ones(length(y), 1), x_normal];
  [theta, J_history] = gradientDescentMulti(x, y, zeros(size(x, 2), 1), alpha, iterations);
  cost = computeCostMulti(x, y, theta);
end
