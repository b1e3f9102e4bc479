function y = smooth(y, passes)
  % Replace each inner point by the mean of its neighbours.
  for p = 1:passes
    for i = 2:length(y) - 1
      y(i) = (y(i - 1) + y(i + 1)) / 2; % uses the new y(i - 1)
    end
  end
end
