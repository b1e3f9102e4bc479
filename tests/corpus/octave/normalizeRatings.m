function [Ynorm, Ymean] = normalizeRatings(Y, R)
  % Centre each movie's ratings on the mean of those that were given.
  % Every movie needs at least one rating. Unrated entries become 0.
  [movies, users] = size(Y);
  Ymean = zeros(movies, 1);
  Ynorm = zeros(movies, users);
  for i = 1:movies
    rated = find(R(i, :) == 1);
    Ymean(i) = sum(Y(i, rated)) / numel(rated);
    Ynorm(i, rated) = Y(i, rated) - Ymean(i);
  end
end
