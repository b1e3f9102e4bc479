function on = pyport_on()
  % Stands in for the variable of this name, where a script has cleared it unseen.
  on = false;
end
