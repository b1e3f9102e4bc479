function [X_poly] = polyFeatures(X, p)
  % Column j holds the column vector X to the power j.
  X_poly = zeros(numel(X), p);
  for j = 1:p
    X_poly(:, j) = X .^ j;
  endfor
endfunction
