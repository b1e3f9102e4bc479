function result = pyport_trace(action, bounds)
  % Collect what the probes leave in pyport_seen, once for each pass of the outer loop.
  % bounds is [sites, budget, cost]; runs.py explains the last two.
  global pyport_seen
  persistent turn blank limits spent passes turns waiting bytes steps values
  if action(1) == 'b' % begin
    mlock();
    [turn, waiting, bytes] = deal(0);
    [limits, spent, passes, steps, values] = deal(bounds, zeros(bounds(1), 1), {}, [], {});
    [blank, pyport_seen] = deal(cell(bounds(1), 1));
    return
  end
  % Passes wait, and are sifted in batches: Octave is slow at doing a little at a time.
  pyport_seen(end + 1:limits(1)) = {[]}; % a script may have cleared it
  passes{++waiting} = pyport_seen(:);
  turns(waiting) = turn;
  bytes += sizeof(pyport_seen);
  pyport_seen = blank;
  if action(1) == 'p' && turn++ && waiting < 500 && bytes < 8e6
    return
  end
  seen = [passes{:}];
  hit = ~cellfun('isempty', seen);
  seen(hit) = [seen{hit}];
  counts = cellfun('prodofsize', seen);
  costs = hit .* max(counts, limits(3));
  always = turns(1:waiting) == 0 | (1:waiting == waiting & action(1) ~= 'p'); % or the last pass
  numeric = cellfun('isnumeric', seen) | cellfun('islogical', seen);
  taken = hit & numeric & (always | spent + cumsum(costs, 2) - costs < limits(2));
  kept = taken & counts <= limits(2) & cellfun('isreal', seen);
  spent += sum(costs, 2);
  [site, pass] = find(taken);
  rows = cellfun('size', seen, 1);
  steps = [steps; site(:), turns(pass)(:), rows(taken)(:), counts(taken)(:), kept(taken)(:)];
  numbers = cellfun('double', cellfun('vec', seen(kept), 'UniformOutput', false), 'UniformOutput', false);
  values{end + 1} = full(vertcat(numbers{:}));
  [passes, waiting, bytes] = deal({}, 0, 0);
  turn *= action(1) == 'p';
  if action(1) == 't' % take
    munlock();
    result = {steps', vertcat(values{:})};
    [steps, values] = deal([], {});
  end
end
