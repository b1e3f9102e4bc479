function [cost, slope] = classCost(w, X, is_in, lambda)
  % The logistic loss, with a penalty on every weight.
  z = X * w;
  cost = sum(log1p(exp(z)) - is_in .* z) + lambda / 2 * sumsq(w);
  slope = X' * (1 ./ (1 + exp(-z)) - is_in) + lambda * w;
end
