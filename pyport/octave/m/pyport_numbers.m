function numbers = pyport_numbers(arrays)
  % The elements of a cell of real arrays, as one column of doubles.
  wide = cellfun('size', arrays, 1) ~= cellfun('prodofsize', arrays) | cellfun('isempty', arrays);
  arrays(wide) = cellfun('vec', arrays(wide), 'UniformOutput', false);
  other = ~cellfun('isclass', arrays, 'double');
  arrays(other) = cellfun('double', arrays(other), 'UniformOutput', false);
  numbers = full(vertcat(arrays{:}));
end
