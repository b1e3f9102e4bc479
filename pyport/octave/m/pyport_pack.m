function packed = pyport_pack(values)
  % Each value as {class, size, contents}, since oct2py keeps neither class nor size.
  packed = cell(1, numel(values));
  for k = 1:numel(values)
    value = values{k};
    kind = class(value);
    contents = [];
    if isnumeric(value) || islogical(value) || ischar(value)
      contents = double(full(value(:)));
    elseif iscellstr(value) && numel(value) > 8 && all(cellfun('size', value, 1)(:) <= 1)
      kind = 'texts'; % a cell for each is slow to send
      contents = {cellfun('prodofsize', value), double([value{:}])};
    elseif iscell(value)
      contents = pyport_pack(value);
    elseif isstruct(value) && isscalar(value)
      contents = pyport_pack([fieldnames(value), struct2cell(value)]');
    elseif isstruct(value)
      kind = 'structs';
      contents = pyport_pack(num2cell(value));
    end
    packed{k} = {kind, size(value), contents};
  end
end
