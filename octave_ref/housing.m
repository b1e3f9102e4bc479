% The commands of the course notes, as a script:  octave octave_ref/housing.m
here = fileparts(mfilename('fullpath'));
addpath(here);

data = load(fullfile(here, '../data/ex1data2.txt'));
n = size(data, 2);
x = data(:, 1:n-1);
y = data(:, n);
m = length(x);

theta = zeros(n, 1);
cost_before = computeCostMulti([ones(m, 1), x], y, theta)

[x, mu, sigma] = meanNormalization(x);
x = [ones(m, 1), x]; % add x0 = 1
alpha = 0.01;
iterations = 1500; % the theta printed in the notes needs 3000
theta = gradientDescentMulti(x, y, theta, alpha, iterations)
cost_after = computeCostMulti(x, y, theta)
