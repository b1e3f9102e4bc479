function numbers = pyport_numbers(arrays)
  % The elements of a cell of arrays, as one column of doubles.
  other = ~cellfun('isclass', arrays, 'double');
  arrays(other) = cellfun('double', arrays(other), 'UniformOutput', false);
  wide = cellfun('size', arrays, 1) ~= cellfun('prodofsize', arrays) | cellfun('isempty', arrays);
  arrays(wide) = cellindexmat(arrays(wide), ':');
  numbers = full(vertcat(arrays{:}));
end
