function g = sigmoid(z)
%SIGMOID Logistic function of a scalar, vector or matrix.

g = zeros(size(z));

g = 1 ./ (1 + exp(-z));

end
