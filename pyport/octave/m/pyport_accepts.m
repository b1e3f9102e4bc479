function lengths = pyport_accepts(name, count, cases, packed)
  % For each case, 0 if the function fails on it. If `packed` is an argument's position, the
  % shortest start of that vector with which it succeeds; otherwise 1.
  lengths = cell(1, numel(cases));
  for k = 1:numel(cases)
    args = cases{k};
    if packed
      lengths{k} = shortest(name, count, args, packed);
    else
      lengths{k} = double(isempty(failure(name, count, args)));
    end
  end
end

function n = shortest(name, count, args, packed)
  % Errors are slow, so the lengths that a slice overruns are skipped by halving.
  whole = args{packed};
  [low, high] = deal(2, numel(whole));
  while low < high
    n = floor((low + high) / 2);
    args{packed} = whole(1:n);
    err = failure(name, count, args);
    if ~isempty(err) && strcmp(err.identifier, 'Octave:index-out-of-bounds')
      low = n + 1;
    else
      high = n;
    end
  end
  was_misshapen = false;
  for n = low:numel(whole)
    args{packed} = whole(1:n);
    err = failure(name, count, args);
    if isempty(err)
      return
    end
    misshapen = strncmp(err.message, 'reshape', 7);
    if was_misshapen && ~misshapen % the length is right, and something else is wrong
      break
    end
    was_misshapen = misshapen;
  end
  n = 0;
end

function err = failure(name, count, args)
  err = [];
  try
    [outputs{1:count}] = feval(name, args{:});
  catch err
  end
end
