(require '[clojure.string :as string] '[clojure.set :as sets])

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defmulti describe class)
(defmethod describe Number [n] (str "number " n))
(defmethod describe :default [other] (pr-str other))
(defmacro unless [test & body] `(if ~test nil (do ~@body)))

(def fibonacci (lazy-cat [0N 1N] (map + fibonacci (rest fibonacci))))
(println (nth fibonacci 200) (/ 22 7) (area (->Square 1.5)))
(println (map describe [1 :two "three"]) (unless false :expanded))
(println (into (sorted-map) (frequencies (string/split "a b a c b a" #" "))) (sets/union #{1} #{1}))

(let [from (ref 100) to (ref 0)]
  (run! deref (doall (for [_ (range 10)] (future (dosync (alter from dec) (alter to inc))))))
  (println @from @to))
(println (try (/ 1 0) (catch ArithmeticException e (.getMessage e))))
(shutdown-agents)
(System/exit 3)
