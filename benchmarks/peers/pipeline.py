"""pandas, with gradient boosting on its native categories.

pipeline.py store|regress|recall MODEL TABLE [ANSWERS]
"""

import pickle
import sys
from pathlib import Path

import pandas

job, model, table, *answers = sys.argv[1:]
rows = pandas.read_csv(table)
text_columns = rows.select_dtypes(exclude="number").columns
categories = rows.astype(dict.fromkeys(text_columns, "category"))
if job != "recall":
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    boosting = HistGradientBoostingClassifier if job == "store" else HistGradientBoostingRegressor
    labels = categories.pop(rows.columns[-1])
    Path(model).write_bytes(pickle.dumps(boosting().fit(categories, labels)))
    sys.exit()
pipeline = pickle.loads(Path(model).read_bytes())
chances = pipeline.predict_proba(categories[pipeline.feature_names_in_])
rows["predicted"] = pipeline.classes_[chances.argmax(axis=1)]
rows["probability"] = chances.max(axis=1)
if answers:
    rows.to_csv(answers[0], index=False)
else:
    print(rows["predicted"].to_string())
