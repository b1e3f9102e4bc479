% Tell three species of bird apart by wing span and weight. The data is made up.
data = load('birds.txt');
X = data(:, 1:2);
species = data(:, 3);

X = (X - mean(X)) ./ std(X);
W = trainClasses(X, species, 3, 1);
guess = predictClass(W, X);
plot(X(:, 1), X(:, 2), 'o');
fprintf('%.0f%% right\n', 100 * mean(guess == species));
