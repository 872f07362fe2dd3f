package weka.classifiers.meta;

import weka.core.TechnicalInformation;
import wekacs.plugin.Booster;
import wekacs.plugin.Citations;
import wekacs.plugin.Costs;
import wekacs.plugin.Round;

/** AdaBoost with each instance's cost as a factor on its weight in every round. */
public class AdaC2 extends Booster {
  private static final long serialVersionUID = 1L;

  public AdaC2() {
    super(START_AUTO);
  }

  @Override
  protected String summary() {
    return "Cost-sensitive boosting that multiplies every instance's weight by its class's cost in"
        + " each round. With equal costs it predicts as AdaBoostM1 does.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.article(
        "Yanmin Sun and Mohamed S. Kamel and Andrew K. C. Wong and Yang Wang",
        2007,
        "Cost-sensitive boosting for classification of imbalanced data",
        "Pattern Recognition",
        40,
        "3358-3378");
  }

  @Override
  protected Step step(Round round, Costs costs) {
    double[] mass = costs.times(round.weights, round.actual);
    double error = round.error(mass);
    // No error at all is possible here when the wrong rows cost nothing.
    if (!(error > 0) || error > 0.5 - Round.TOLERANCE) {
      return null;
    }
    double odds = (1 - error) / error;
    for (int row = 0; row < mass.length; row++) {
      if (round.isWrong(row)) {
        mass[row] *= odds;
      }
    }
    return new Step(Math.log(odds), mass);
  }

  public static void main(String[] arguments) {
    runClassifier(new AdaC2(), arguments);
  }
}
