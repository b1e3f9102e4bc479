function idx = findClosestCentroids(X, centroids)
  # For each row of X, the number of the nearest centroid.
  K = rows(centroids);
  idx = zeros(rows(X), 1);
  for i = 1:rows(X)
    dist = zeros(K, 1);
    for k = 1:K
      dist(k) = sum((X(i, :) - centroids(k, :)) .^ 2);
    endfor
    [~, idx(i)] = min(dist);
  endfor
endfunction
