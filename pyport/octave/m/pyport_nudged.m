function x = pyport_nudged(x, seed)
  % As `_nudge` in noise.py, but leaving the script's random numbers as they are.
  if isa(x, 'double') && ~issparse(x)
    rounded = x ~= double(single(x)); % or Octave would compare in single precision
    x(rounded) .*= 1 + 1e-14 * reshape(sin(1000 * seed * (1:nnz(rounded))), size(x(rounded)));
  end
end
