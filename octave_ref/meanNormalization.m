function [x_normal, mu, sigma] = meanNormalization(x)
  % Give each column mean 0 and standard deviation 1.
  % A reconstruction: the notes call this function
  % but lack its listing, so it is written from a
  % description of what it does.
  m = length(x);
  n = size(x, 2);
  x_normal = x;
  mu = zeros(n, 1);
  sigma = zeros(n, 1);
  for i=1:n
    mu(i) = mean(x(:, i));
    sigma(i) = std(x(:, i));
  end
  for i=1:n
    for j=1:m
      x_normal(j, i) = (x(j, i) - mu(i)) / sigma(i);
    end
  end
end
