function value = pyport_property(~, name)
  % What `get` answers about a figure that was never drawn: enough for a script to go on.
  if nargin < 2
    value = struct();
    return
  end
  switch lower(name)
    case {'xlim', 'ylim', 'zlim', 'clim', 'xtick', 'ytick', 'ztick', 'xdata', 'ydata', 'zdata'}
      value = [0 1];
    case {'position', 'outerposition', 'paperposition', 'screensize'}
      value = [1 1 1 1];
    case 'color'
      value = [0 0 1];
    case 'colororder'
      value = lines(7);
    otherwise
      value = 1;
  end
end
