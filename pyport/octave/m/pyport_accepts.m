function lengths = pyport_accepts(name, count, cases, packed)
  % For each case, 0 if the function fails on it. If `packed` is an argument's position, the
  % shortest start of that vector with which it succeeds; otherwise 1.
  lengths = num2cell(zeros(1, numel(cases)));
  for k = 1:numel(cases)
    args = pyport_unpack(cases{k});
    tried = 1;
    if packed
      whole = args{packed};
      tried = 2:numel(whole);
    end
    for n = tried
      if packed
        args{packed} = whole(1:n);
      end
      try
        [outputs{1:count}] = feval(name, args{:});
        lengths{k} = n;
        break
      end
    end
  end
end
