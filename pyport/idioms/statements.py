"""Built-ins that have no value to compare: they draw, read a file, or call a function."""

HOUSEKEEPING = {"format", "addpath", "pkg", "fflush", "page_screen_output"}

OPERATOR_NAMES = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "power": ".^",
    "mtimes": "*",
    "mldivide": "\\",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "and": "&",
    "or": "|",
}

# Here and in PLOTS, the arguments are a, b, c and so on.
SPELLINGS = {
    "arrayfun": "np.vectorize(a, otypes=[float])(b)",
    "cell": "[np.zeros(0)] * a",
    "fminunc": "fminunc(a, b, jac=c)",
    "fzero": "scipy.optimize.brentq(a, *b)",
    "integral": "scipy.integrate.quad(a, b, c)[0]",
    "isfield": "a in b",
    "make_absolute_filename": "os.path.abspath(a)",
    "mfilename": "os.path.join(os.path.dirname(__file__), a)",
}

# For each reader, by the format of the file.
_TABLES = {
    "commas": 'np.loadtxt(text, delimiter=",", comments=("%", "#"))',
    "plain commas": 'np.loadtxt(text, delimiter=",")',
    "spaces": 'np.loadtxt(text, comments=("%", "#"))',
    "plain spaces": "np.loadtxt(text)",
}
LOADERS = {
    "load": {**_TABLES, "matlab": "scipy.io.loadmat(text, simplify_cells=True, mat_dtype=True)"},
    "csvread": {"plain commas": _TABLES["plain commas"]},
    "dlmread": {name: code for name, code in _TABLES.items() if name.startswith("plain")},
}

CURVES = {"plot", "semilogx", "semilogy", "loglog"}
_OPTIONS = "color linestyle linewidth marker markersize markerfacecolor markeredgecolor"
LINE_OPTIONS = {name: name for name in _OPTIONS.split()} | {"displayname": "label"}

# In a key, t is text, s is one number, and x is any numbers.
PLOTS = {
    "figure()": "plt.figure()",
    "figure(x)": "plt.figure(a)",
    "clf()": "plt.clf()",
    "subplot(xxx)": "plt.subplot(a, b, c)",
    "title(t)": "plt.title(a)",
    "xlabel(t)": "plt.xlabel(a)",
    "ylabel(t)": "plt.ylabel(a)",
    "text(xxt)": "plt.text(a, b, c)",
    "legend()": "plt.legend()",
    "xlim(x)": "plt.xlim(a)",
    "ylim(x)": "plt.ylim(a)",
    "axis(x)": "plt.axis(a)",
    **{f"axis {how}": "plt.axis(a)" for how in ("equal", "square", "tight", "off", "image")},
    "grid()": "plt.grid()",
    "grid on": "plt.grid(True)",
    "grid off": "plt.grid(False)",
    "scatter(xx)": "plt.scatter(a, b)",
    "scatter(xxx)": "plt.scatter(a, b, s=c)",
    "scatter(xxxx)": "plt.scatter(a, b, s=c, c=d)",
    "bar(x)": "plt.bar(np.arange(1, len(a) + 1), a)",
    "bar(xx)": "plt.bar(a, b)",
    "stem(xx)": "plt.stem(a, b)",
    "stairs(xx)": 'plt.step(a, b, where="post")',
    "errorbar(xxx)": "plt.errorbar(a, b, c)",
    "contour(xxx)": "plt.contour(a, b, c)",
    "contour(xxxs)": "plt.contour(a, b, c, d)",
    "contour(xxxx)": "plt.contour(a, b, c, np.unique(d))",
    "hist(x)": "plt.hist(a)",
    "hist(xs)": "plt.hist(a, b)",
    "contourf(xxx)": "plt.contourf(a, b, c)",
    "imagesc(x)": 'plt.imshow(a, aspect="auto")',
    "colorbar()": "plt.colorbar()",
}
