function J = computeCostMulti(x, y, theta)
  % Half the mean squared error of the predictions x * theta.
  m = length(y);
  H = (theta' * x')'; % theta transpose * x transpose
  S = sum((H - y) .^ 2);
  J = S/(2*m);
end
