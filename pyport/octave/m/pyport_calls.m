function answer = pyport_calls(k, args)
  % Note a call to function k, and answer how many calls to let by before noting the next.
  % Keep calls 1, 2, 4, 8, ..., the first with each set of sizes, and the first with each set of
  % scalars. Of large calls, keep the smallest for each mix of numbers, vectors and tables.
  % With k = 0, start: args is [functions, small, most]. With no arguments, hand over the calls.
  persistent limits counts waits kept large sizes scalars
  if nargin == 0
    munlock();
    answer = arrayfun(@(k) {counts(k), chosen(kept{k}, large{k})}, 1:limits(1), 'UniformOutput', false);
    [kept, large] = deal({});
    return
  elseif k == 0
    mlock(); % to outlive the script's `clear all`
    limits = args;
    [counts, waits] = deal(zeros(1, limits(1)));
    [kept, large, sizes, scalars] = deal(repmat({{}}, 1, limits(1)));
    return
  end
  count = counts(k) += 1 + waits(k);
  answer = waits(k) = (count > 2000) * floor(count / 100);
  numbers = cellfun('prodofsize', args);
  weight = max(sum(numbers), sizeof(args) / 8);
  if weight > limits(2)
    same = cellfun(@(call) isequal(mix(call{2}), mix(args)), large{k});
    if weight <= limits(3) && (~any(same) || weight < large{k}{same}{3})
      large{k} = [large{k}(~same), {{count, args, weight}}];
    end
    return
  end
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
  if new || isempty(kept{k}) || count >= 2 * kept{k}{end}{1}
    kept{k}{end + 1} = {count, args};
  end
end

function kinds = mix(args)
  kinds = cellfun(@(value) nnz(size(value) > 1), args);
end

function calls = chosen(calls, large)
  for call = large
    if ~any(cellfun(@(small) isequal(mix(small{2}), mix(call{1}{2})), calls))
      calls(end + 1) = call;
    end
  end
  calls = cellfun(@(call) call(1:2), calls, 'UniformOutput', false);
end
