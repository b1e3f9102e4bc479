function on = pyport_pass(first)
  % Whether a script's loop is still traced. Each has 2000 passes and half a second.
  persistent passes = 0 started = 0;
  if first
    [passes, started] = deal(0, cputime());
  else
    pyport_trace('pass');
  end
  on = passes++ <= 2000 && cputime() - started < 0.5;
end
