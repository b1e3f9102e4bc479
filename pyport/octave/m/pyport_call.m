function outputs = pyport_call(name, count, args)
  % Outputs go to variables, not to a cell, so that one left unset is an error in every Octave.
  names = sprintf(', pyport_%d', 1:count)(3:end);
  eval(['[', names, '] = feval(name, args{:}); outputs = {', names, '};']);
end
