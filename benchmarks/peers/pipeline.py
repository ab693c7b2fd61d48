"""pandas with a pickled scikit-learn pipeline: pipeline.py store|recall MODEL TABLE [ANSWERS]."""

import pickle
import sys
from pathlib import Path

import pandas

job, model, table, *answers = sys.argv[1:]
rows = pandas.read_csv(table)
if job == "store":
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    text = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        make_column_selector(dtype_exclude="number"),
    )
    steps = make_column_transformer(text, remainder="passthrough"), HistGradientBoostingClassifier()
    labels = rows.pop(rows.columns[-1])
    Path(model).write_bytes(pickle.dumps(make_pipeline(*steps).fit(rows, labels)))
    sys.exit()
pipeline = pickle.loads(Path(model).read_bytes())
chances = pipeline.predict_proba(rows)
rows["predicted"] = pipeline.classes_[chances.argmax(axis=1)]
rows["probability"] = chances.max(axis=1)
if answers:
    rows.to_csv(answers[0], index=False)
else:
    print(rows["predicted"].to_string())
