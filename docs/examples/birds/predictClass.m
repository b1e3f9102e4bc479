function guess = predictClass(W, X)
  % The class with the highest score, for each row of X.
  scores = [ones(rows(X), 1), X] * W';
  [~, guess] = max(scores, [], 2);
end
