function x = pyport_reduced(x, site)
  % Refuse a reduction that is given now a table and now a row: Octave then runs along the row.
  global pyport_had
  if columns(x) > 1
    pyport_had(site, 2 + (rows(x) == 1)) = true;
    if columns(pyport_had) == 3 && pyport_had(site, 2) && pyport_had(site, 3)
      error('pyport:quirk', 'a table of one row');
    end
  end
end
