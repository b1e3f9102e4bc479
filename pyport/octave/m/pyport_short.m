function points = pyport_short(points, last)
  % A range as np.arange gives it: without the point that lands on its end.
  if numel(points) > 1 && abs(points(end) - last) < 1e-6 * abs(points(2) - points(1))
    points(end) = [];
  end
end
