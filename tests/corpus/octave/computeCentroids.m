function centroids = computeCentroids(X, idx, K)
%COMPUTECENTROIDS Mean of the points in each of the clusters 1 to K.

[m n] = size(X);
centroids = zeros(K, n);

for k = 1:K,
	members = find(idx == k);
	centroids(k, :) = sum(X(members, :), 1) / numel(members);
end;

end
