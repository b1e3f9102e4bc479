function [mu sigma2] = estimateGaussian(X)
%ESTIMATEGAUSSIAN Maximum-likelihood mean and variance of each column.

[m, n] = size(X);
mu = zeros(n, 1);
sigma2 = zeros(n, 1);

mu = (sum(X, 1) / m)';
centred = X - repmat(mu', m, 1);
sigma2 = (1 / m) * sum(centred .^ 2, 1)';

end
