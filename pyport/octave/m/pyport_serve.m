function pyport_serve()
  % Stand in for Octave's own prompt, at which it looks again at every file on its path.
  while true
    eval(builtin('input', PS1(), 's'));
  end
end
