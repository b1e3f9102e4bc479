function [J grad] = nnCostFunction(nn_params, input_layer_size, ...
                                   hidden_layer_size, num_labels, ...
                                   X, y, lambda)
%NNCOSTFUNCTION Cost and unrolled gradient of a two-layer network.
%   The labels in y run from 1 to num_labels.

cut = hidden_layer_size * (input_layer_size + 1);
Theta1 = reshape(nn_params(1:cut), hidden_layer_size, input_layer_size + 1);
Theta2 = reshape(nn_params(cut + 1:end), ...
                 num_labels, hidden_layer_size + 1);

m = size(X, 1);
J = 0;
Theta1_grad = zeros(size(Theta1));
Theta2_grad = zeros(size(Theta2));

Y = zeros(m, num_labels);
for i = 1:m
  Y(i, y(i)) = 1;
end

% forward
a1 = [ones(m, 1) X];
z2 = a1 * Theta1';
a2 = [ones(m, 1) sigmoid(z2)];
a3 = sigmoid(a2 * Theta2');

J = sum(sum(-Y .* log(a3) - (1 - Y) .* log(1 - a3))) / m;
reg = sum(sum(Theta1(:, 2:end) .^ 2)) + sum(sum(Theta2(:, 2:end) .^ 2));
J = J + lambda * reg / (2 * m);

% backward
d3 = a3 - Y;
d2 = (d3 * Theta2(:, 2:end)) .* sigmoid(z2) .* (1 - sigmoid(z2));
Theta1_grad = d2' * a1 / m;
Theta2_grad = d3' * a2 / m;
Theta1_grad(:, 2:end) += lambda / m * Theta1(:, 2:end);
Theta2_grad(:, 2:end) += lambda / m * Theta2(:, 2:end);

grad = [Theta1_grad(:) ; Theta2_grad(:)];

end
