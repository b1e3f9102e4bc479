function packed = pyport_pack(values)
  % Each value as {class, size, numbers}, since oct2py keeps neither class nor size.
  packed = cell(1, numel(values));
  for k = 1:numel(values)
    value = values{k};
    numbers = [];
    if isnumeric(value) || islogical(value) || ischar(value)
      numbers = double(full(value(:)));
    end
    packed{k} = {class(value), size(value), numbers};
  end
end
