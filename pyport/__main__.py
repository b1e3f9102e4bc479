from pyport.cli import main

raise SystemExit(main())
