function W = trainClasses(X, y, num_classes, lambda)
  % A row of weights for each class: that class against the rest.
  X = [ones(rows(X), 1), X];
  W = zeros(num_classes, columns(X));
  options = optimset('GradObj', 'on', 'TolFun', 1e-12, 'TolX', 1e-12);
  for c = 1:num_classes
    W(c, :) = fminunc(@(w) classCost(w, X, y == c, lambda), W(c, :)', options);
  end
end
