function packed = pyport_pack(value)
  % A value and all that is in it, breadth first: {classes, ranks, sizes, numbers}.
  values = {value};
  flat = classes = {};
  while ~isempty(values)
    kinds = cellfun('class', values, 'UniformOutput', false);
    for k = find(strcmp(kinds, 'struct'))'
      if isscalar(values{k})
        values{k} = [fieldnames(values{k}), struct2cell(values{k})]';
      else
        kinds{k} = 'structs';
        values{k} = num2cell(values{k});
      end
    end
    flat = [flat; values];
    classes = [classes; kinds];
    values = vertcat(cellindexmat(values(cellfun('isclass', values, 'cell')), ':'){:});
  end
  sizes = cellfun(@size, flat, 'UniformOutput', false);
  arrays = cellfun('isnumeric', flat) | cellfun('islogical', flat) | strcmp(classes, 'char');
  packed = {sprintf('%s ', classes{:}), cellfun('numel', sizes), [sizes{:}], pyport_numbers(flat(arrays))};
end
