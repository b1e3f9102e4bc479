function calls = pyport_calls(k, args)
  % Note a call to function k. Keep calls 1, 2, 4, 8, ..., the first with each set of sizes, and
  % the first with each set of scalars, within bounds. With no arguments, hand over what was kept.
  persistent counts kept bytes sizes scalars
  mlock(); % to outlive the script's `clear all`
  if nargin == 0
    calls = arrayfun(@(k) {counts(k), kept{k}}, 1:numel(counts), 'UniformOutput', false);
  elseif k == 0
    [counts, bytes] = deal(zeros(1, args));
    [kept, sizes, scalars] = deal(repmat({{}}, 1, args));
  else
    counts(k) += 1;
    numbers = cellfun('prodofsize', args);
    key = sprintf('%d,', cellfun('size', args, 1), numbers);
    new = numel(sizes{k}) < 16 && ~any(strcmp(key, sizes{k}));
    if new
      sizes{k}{end + 1} = key;
    end
    if numel(scalars{k}) < 16
      key = sprintf('%g,', args{numbers == 1 & cellfun('isnumeric', args)});
      if ~any(strcmp(key, scalars{k}))
        scalars{k}{end + 1} = key;
        new = true;
      end
    end
    if (new || ~bitand(counts(k), counts(k) - 1)) && bytes(k) + 8 * sum(numbers) <= 64e6
      bytes(k) += 8 * sum(numbers);
      kept{k}{end + 1} = {counts(k), pyport_pack(args)};
    end
  end
end
