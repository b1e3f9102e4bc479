function value = pyport_shown(number, value)
  % Note a value that a script prints. With no arguments, hand over all and start afresh.
  persistent shown = {};
  if nargin
    mlock(); % to outlive the script's `clear all`
    shown{end + 1} = {number, value};
  else
    [value, shown] = deal(shown, {});
    munlock();
  end
end
