function p = predictOneVsAll(all_theta, X)
%PREDICTONEVSALL The label, from 1, of the most confident classifier.
%   Row k of all_theta is the classifier of label k, intercept first.

m = size(X, 1);
X = [ones(m, 1) X];

confidence = sigmoid(X * all_theta');
[best, p] = max(confidence, [], 2);

end
