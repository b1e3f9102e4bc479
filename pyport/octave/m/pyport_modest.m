function x = pyport_modest(x, limit)
  % Refuse an argument at which a sigmoid would saturate.
  if any(abs(real(x(:))) > limit)
    error('pyport:quirk', 'saturated');
  end
end
