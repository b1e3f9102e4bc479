function y = scale(A, k)
  y = k * sum(A);
end
