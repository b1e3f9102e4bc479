function [X_norm, mu, sigma] = featureNormalize(X)
%FEATURENORMALIZE Scale each feature to mean 0 and standard deviation 1.

X_norm = X;
mu = zeros(1, size(X, 2));
sigma = zeros(1, size(X, 2));

mu = mean(X);
sigma = std(X);
X_norm = bsxfun(@minus, X, mu);
X_norm = bsxfun(@rdivide, X_norm, sigma);

end
