package wekacs.plugin;

import weka.classifiers.Classifier;
import weka.core.Drawable;
import weka.core.Instance;

/** A technique that trains the base learner once, so that its tree can be drawn as usual. */
public abstract class SingleModelClassifier extends CostClassifier implements Drawable {
  private static final long serialVersionUID = 1L;

  protected SingleModelClassifier(boolean alwaysBalanced) {
    super(alwaysBalanced);
  }

  @Override
  protected void adopt(Classifier[] models, double[] votes) {
    if (models.length != 1) {
      throw new IllegalArgumentException("Expected one model, not " + models.length + ".");
    }
    m_Classifier = models[0];
  }

  @Override
  protected double[] predict(Instance row, Costs costs) throws Exception {
    return m_Classifier.distributionForInstance(row);
  }

  @Override
  protected String describeModel() {
    return m_Classifier.toString();
  }

  @Override
  public int graphType() {
    return m_Classifier instanceof Drawable ? ((Drawable) m_Classifier).graphType() : NOT_DRAWABLE;
  }

  @Override
  public String graph() throws Exception {
    if (!(m_Classifier instanceof Drawable)) {
      throw new UnsupportedOperationException(getClassifierSpec() + " cannot be drawn.");
    }
    return ((Drawable) m_Classifier).graph();
  }
}
