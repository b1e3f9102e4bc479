function result = pyport_trace(action, bounds)
  % Keep what the probes have seen, once for each pass of the outer loop.
  % bounds is [budget, cost], which runs.py explains.
  persistent collect turn limits spent passes waiting bytes steps values
  switch action
    case 'pass' % passes wait, to be sifted in batches: Octave is slow at doing a little at a time
      bytes += sizeof(passes{++waiting} = collect());
      last = turn++;
      if waiting < 500 && bytes < 8e6
        return
      end
    case 'begin'
      mlock();
      collect = @pyport_collect; % the code may leave the folder that has its file
      turn = spent = waiting = bytes = 0;
      limits = bounds;
      passes = steps = values = {};
      return
    otherwise % 'leave' the loop, or 'take' the trace
      passes{++waiting} = collect();
      last = turn;
      turn = 0;
  end
  seen = reshape([passes{:}], [], waiting);
  turns = last - waiting + 1:last;
  hit = cellfun('isnumeric', seen) | cellfun('islogical', seen);
  counts = cellfun('prodofsize', seen);
  rows = cellfun('size', seen, 1);
  costs = hit .* max(counts, limits(2));
  always = turns == 0 | (turns == last & ~turn); % outside the loop, or its last pass
  taken = hit & (always | spent + cumsum(costs, 2) - costs < limits(1));
  kept = taken & counts <= limits(1) & cellfun('isreal', seen);
  spent += sum(costs, 2);
  [site, pass] = find(taken);
  steps{end + 1} = [site(:), turns(pass)(:), rows(taken)(:), counts(taken)(:), kept(taken)(:)];
  values{end + 1} = pyport_numbers(seen(kept));
  passes = {};
  waiting = bytes = 0;
  if strcmp(action, 'take')
    munlock();
    result = {vertcat(steps{:})', vertcat(values{:})};
    steps = values = {};
  end
end
