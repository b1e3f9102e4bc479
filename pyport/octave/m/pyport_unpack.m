function values = pyport_unpack(values)
  % The values that `pack` in packing.py made these from.
  if isempty(values)
    values = {};
  end
  for k = find(cellfun('isclass', values(:)', 'cell'))
    [kind, shape, contents] = values{k}{:};
    if strcmp(kind, 'char')
      values{k} = char(contents);
      continue
    end
    contents = pyport_unpack(contents);
    if strcmp(kind, 'struct')
      values{k} = cell2struct(contents(2:2:end)(:), contents(1:2:end)(:), 1);
    elseif strcmp(kind, 'cell')
      values{k} = reshape(contents, shape);
    else
      values{k} = reshape([struct([]), contents{:}], shape);
    end
  end
end
